import { Crosshair } from 'lucide';
import type { JSX } from 'preact';
import { useEffect } from 'preact/hooks';
import type { Target } from '../../../capability/schema.ts';
import { describeTarget } from '../../../capability/titles.ts';
import { Button } from '../controls/button.tsx';
import { TemplateText } from '../controls/template-text.tsx';
import { cancelActivePicker, PickerNotice } from './element-picker.tsx';

/** A dialog button that starts the element picker. Closing the dialog cancels the picker. */
export function PickButton({ target, onPress }: { target?: Target; onPress: () => unknown }): JSX.Element {
  useEffect(() => cancelActivePicker, []);
  return (
    <>
      <div class="row">
        <Button kind={target ? undefined : 'soft'} icon={Crosshair} onPress={onPress}>
          {target ? 'Point again' : 'Point at it'}
        </Button>
        <p class="grow muted clamp">{target && <TemplateText text={describeTarget(target)} />}</p>
      </div>
      <PickerNotice />
    </>
  );
}
