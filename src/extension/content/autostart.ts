// Registered after main.ts while recording, so that the recorder starts before a new document's own scripts run.
globalThis.rote?.startRecorder(false);
