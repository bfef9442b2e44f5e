/** An entry of `src/page/`, bundled into the text of one script. See `scripts/page-source.ts`. */
declare module '*?source' {
  const source: string;
  export default source;
}
