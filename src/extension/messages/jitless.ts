import { z } from 'zod';

// Import this before any schema. Otherwise zod probes for `eval`, which the extension's CSP logs as a violation.
z.config({ jitless: true });
