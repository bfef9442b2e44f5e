import '../../messages/jitless.ts';
import { Copy, Download } from 'lucide';
import type { JSX } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import type { Capability } from '../../../capability/schema.ts';
import { serialize } from '../../../capability/serialize.ts';
import { recordedValues, withoutValues } from '../../../formats/share.ts';
import { Button } from '../controls/button.tsx';
import { closeDialog, ModalDialog } from '../controls/dialog.tsx';
import { Checkbox } from '../controls/field.tsx';
import { usePaged } from '../controls/use-paged.tsx';
import { formatCount } from '../state/format.ts';
import { showToast } from '../state/toast.ts';
import { downloadTextFile, toDownloadFileName } from './download.ts';

export function ShareDialog({ capabilities }: { capabilities: Capability[] }): JSX.Element {
  const values = useMemo(
    () => capabilities.flatMap((owner) => recordedValues(owner).map((value) => ({ ...value, owner }))),
    [capabilities],
  );
  const [omitted, setOmitted] = useState(new Set<(typeof values)[number]>());
  const [visibleValues, moreButton] = usePaged(values, 50);
  const singleCapability = capabilities.length === 1 ? capabilities[0] : undefined;

  function buildJson(): string {
    const shared = capabilities.map((capability) => {
      const names = [...omitted].filter(({ owner }) => owner === capability).map(({ name }) => name);
      return names.length ? withoutValues(capability, names) : capability;
    });
    return serialize(singleCapability ? (shared[0] ?? singleCapability) : shared);
  }

  function save(): void {
    const name = toDownloadFileName(singleCapability?.name ?? 'capabilities', '.rote.json');
    downloadTextFile(name, buildJson());
    closeDialog();
    showToast(`Saved ${name} to your downloads.`);
  }

  async function copy(): Promise<void> {
    await navigator.clipboard.writeText(buildJson());
    closeDialog();
    showToast('Copied the JSON.');
  }

  const actions = (
    <>
      <Button icon={Copy} onPress={copy}>
        Copy
      </Button>
      <Button kind="primary" icon={Download} onPress={save}>
        Download
      </Button>
    </>
  );
  return (
    <ModalDialog
      title={`Share ${singleCapability?.name ?? formatCount(capabilities.length, 'capability', 'capabilities')}`}
      actions={actions}
    >
      <p>
        The file holds the steps, and the page's words around each element. It never holds a password, a key or an
        uploaded file.
      </p>
      {values.length > 0 && (
        <div class="card padded stack">
          <Checkbox
            checked={omitted.size < values.length}
            hint="Whoever runs it must fill in those that you leave out."
            onToggle={(includeAll) => setOmitted(new Set(includeAll ? [] : values))}
          >
            <strong>Include the recorded values</strong>
          </Checkbox>
          {visibleValues.map((value) => (
            <Checkbox
              key={value}
              checked={!omitted.has(value)}
              hint={singleCapability ? value.name : `${value.owner.name}: ${value.name}`}
              onToggle={() => setOmitted(new Set(values.filter((other) => omitted.has(other) !== (other === value))))}
            >
              <span class="clamp">{value.value}</span>
            </Checkbox>
          ))}
          {moreButton}
        </div>
      )}
    </ModalDialog>
  );
}
