import { ArrowDown, ArrowUp, CircleDot, Globe, ScanText, Trash2 } from 'lucide';
import type { JSX } from 'preact';
import { useRef, useState } from 'preact/hooks';
import { applyPatch, deleteStep, moveStep } from '../../../capability/edit.ts';
import { getEndPosition, type StepPosition } from '../../../capability/node-ids.ts';
import type { Capability, Step } from '../../../capability/schema.ts';
import { formatText } from '../../../capability/text.ts';
import { getStepTitle } from '../../../capability/titles.ts';
import { sendCommand } from '../../messages/send.ts';
import { listActiveRuns } from '../../store/runs.ts';
import { Button } from '../controls/button.tsx';
import { openDialog } from '../controls/dialog.tsx';
import { Expander } from '../controls/expander.tsx';
import { Icon } from '../controls/icon.tsx';
import { Menu } from '../controls/menu.tsx';
import { Notes } from '../controls/notes.tsx';
import { Chip } from '../controls/notice.tsx';
import { TemplateText } from '../controls/template-text.tsx';
import { usePaged } from '../controls/use-paged.tsx';
import { assertNoActiveRun, editSteps, editWithUndo } from '../editing/edit.ts';
import { getStepState, StepStatusIcon } from '../run/step-list.tsx';
import { getCurrentTabId } from '../state/current-tab.ts';
import { formatCount } from '../state/format.ts';
import { runWithErrorToast } from '../state/toast.ts';
import { useStoreQuery } from '../state/use-store-query.ts';
import { DetailsDialog } from './details-dialog.tsx';
import { ReadDialog } from './read-dialog.tsx';
import { StepEditor } from './step-editor.tsx';

async function recordStepsAtIndex(capabilityId: string, position: StepPosition): Promise<void> {
  await assertNoActiveRun(capabilityId);
  await sendCommand({ type: 'record', tabId: await getCurrentTabId(), into: { capabilityId, ...position } });
}

function StepBadges({ step }: { step: Step }): JSX.Element | null {
  const checkCount = (step.before?.length ?? 0) + (step.after?.length ?? 0);
  if (!step.optional && !step.approval && !checkCount) return null;
  return (
    <span class="row wrap flags">
      {step.optional && <Chip>Optional</Chip>}
      {step.approval && <Chip tone="warn">Needs approval</Chip>}
      {checkCount > 0 && <Chip tone="good">{formatCount(checkCount, 'check')}</Chip>}
    </span>
  );
}

export function StepsTab({ capability }: { capability: Capability }): JSX.Element {
  const { id, steps, startUrl, notes } = capability;
  const [visibleSteps, moreButton] = usePaged(steps, 150);
  const [openId, setOpenId] = useState<string>();
  const [dragged, setDragged] = useState<{ nodeId: string; from: number; to: number }>();
  const list = useRef<HTMLOListElement>(null);
  const run = useStoreQuery(listActiveRuns, ['runs'])?.find(({ capabilityId }) => capabilityId === id);

  async function move(nodeId: string, toIndex: number): Promise<void> {
    const afterNodeId = steps.filter((step) => step.id !== nodeId)[toIndex - 1]?.id;
    setOpenId(undefined);
    await editSteps(id, (current) => moveStep(current, nodeId, { afterNodeId }));
    list.current?.children[toIndex]?.querySelector<HTMLElement>('[popovertarget]')?.focus();
  }

  function remove(nodeId: string, index: number): Promise<void> {
    setOpenId(undefined);
    return editWithUndo(id, `Deleted step ${index + 1}.`, (current) => deleteStep(current, nodeId));
  }

  const renderMenu = (nodeId: string, index: number): JSX.Element => (
    <Menu
      label={`More for step ${index + 1}`}
      items={[
        index > 0 && { label: 'Move up', icon: ArrowUp, onPress: () => move(nodeId, index - 1) },
        index < steps.length - 1 && { label: 'Move down', icon: ArrowDown, onPress: () => move(nodeId, index + 1) },
        index === 0 && { label: 'Record before this', icon: CircleDot, onPress: () => recordStepsAtIndex(id, {}) },
        { label: 'Record after this', icon: CircleDot, onPress: () => recordStepsAtIndex(id, { afterNodeId: nodeId }) },
        {
          label: 'Read a value after this',
          icon: ScanText,
          onPress: () => openDialog(<ReadDialog capability={capability} position={{ afterNodeId: nodeId }} />),
        },
        { label: 'Delete', icon: Trash2, destructive: true, onPress: () => remove(nodeId, index) },
      ]}
    />
  );

  const getDropClass = (index: number): string | undefined =>
    dragged?.to !== index || dragged.from === index ? undefined : dragged.from < index ? 'drop-below' : 'drop-above';

  return (
    <>
      <button
        type="button"
        class="link row muted"
        onClick={() => openDialog(<DetailsDialog capability={capability} />)}
      >
        <Icon icon={Globe} size={14} />
        <span class="clip">
          Starts on{' '}
          {startUrl === undefined ? (
            'the page that is showing'
          ) : (
            <TemplateText text={formatText(startUrl).replace(/^https?:\/\//, '')} />
          )}
        </span>
      </button>
      <ol ref={list} class="card" aria-label="Steps" hidden={!steps.length}>
        {visibleSteps.map((step, index) => (
          <li
            key={index}
            class={getDropClass(index)}
            draggable={openId !== step.id}
            onDragStart={() => openId !== step.id && setDragged({ nodeId: step.id, from: index, to: index })}
            onDragOver={(event) => {
              if (!dragged) return;
              event.preventDefault();
              if (dragged.to !== index) setDragged({ ...dragged, to: index });
            }}
            onDrop={() => dragged && runWithErrorToast(() => move(dragged.nodeId, index))}
            onDragEnd={() => setDragged(undefined)}
          >
            <Expander
              open={openId === step.id}
              onToggle={() => setOpenId(openId === step.id ? undefined : step.id)}
              summary={
                <>
                  <StepStatusIcon index={index} state={run && getStepState(run, index)} />
                  <span class="grow">
                    <TemplateText text={getStepTitle(step)} />
                    <StepBadges step={step} />
                  </span>
                </>
              }
              aside={renderMenu(step.id, index)}
            >
              <StepEditor capability={capability} step={step} index={index} />
            </Expander>
          </li>
        ))}
      </ol>
      {moreButton}
      <Notes title="Not recorded" notes={notes} />
      <div class="row wrap">
        <Button icon={CircleDot} onPress={() => recordStepsAtIndex(id, getEndPosition(capability))}>
          Record more
        </Button>
        {notes && notes.length > 0 && (
          <Button
            onPress={() =>
              editWithUndo(id, 'Cleared the warnings.', (current) => applyPatch(current, { notes: undefined }))
            }
          >
            Clear the warnings
          </Button>
        )}
      </div>
    </>
  );
}
