import { FileUp } from 'lucide';
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { Icon } from './icon.tsx';

interface Props {
  hint: string;
  accept: string;
  multiple?: boolean;
  onFiles: (files: File[]) => unknown;
}

export function Dropzone({ hint, accept, multiple, onFiles }: Props): JSX.Element {
  const [isDragOver, setIsDragOver] = useState(false);
  const handleFiles = (files: FileList | null | undefined): void => {
    setIsDragOver(false);
    if (files?.length) onFiles([...files]);
  };
  return (
    <fieldset
      class={isDragOver ? 'dropzone stack tight over' : 'dropzone stack tight'}
      aria-label={hint}
      onDragOver={() => setIsDragOver(true)}
      onDragLeave={() => setIsDragOver(false)}
      onDrop={(event) => handleFiles(event.dataTransfer?.files)}
    >
      <Icon icon={FileUp} size={22} class="info toned" />
      <p>{hint}</p>
      <label class="button">
        Choose a file
        <input
          class="unseen"
          type="file"
          accept={accept}
          multiple={multiple}
          onChange={({ currentTarget }) => {
            handleFiles(currentTarget.files);
            // Reset, so that selecting the same file again after editing it fires `change`.
            currentTarget.value = '';
          }}
        />
      </label>
    </fieldset>
  );
}
