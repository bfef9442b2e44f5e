import { z } from 'zod';

/**
 * One entry of a list, as hashes, so that no page text is stored: the list's markup, the DOM element, the entry's
 * whole text, and its leading text, which is usually its name or number.
 */
const listRowSchema = z.tuple([z.int(), z.int(), z.int(), z.int()]);

/** The entries of all lists in one document. `page` is a hash of the URL's path and hash route. */
export const listSnapshotSchema = z.object({ page: z.int(), rows: z.array(listRowSchema).max(5000) });

export type ListRow = [list: number, element: number, text: number, leadingText: number];
export type ListSnapshot = z.infer<typeof listSnapshotSchema>;
