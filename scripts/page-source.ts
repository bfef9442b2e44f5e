import { build, type Plugin, parseSync, type Rolldown, Visitor } from 'vite';
import { MIN_CHROME_VERSION } from '../src/cdp/chrome-version.ts';

const SUFFIX = '?source';

/**
 * Replaces each RegExp literal that has a Unicode property with a constructor call. V8 builds the property's character
 * set to validate a literal when it parses the script, which took a quarter of the script's load time in each document.
 */
function deferUnicodePatterns(code: string): string {
  let [result, offset] = ['', 0];
  new Visitor({
    Literal(node) {
      if (!('regex' in node) || !/\\p\{/i.test(node.regex.pattern)) return;
      result += `${code.slice(offset, node.start)} RegExp(${JSON.stringify(node.regex.pattern)},"${node.regex.flags}")`;
      offset = node.end;
    },
  }).visit(parseSync('page.js', code).program);
  return result + code.slice(offset);
}

/** Makes `import text from './entry.ts?source'` return that entry as a self-contained script for page injection. */
export function pageSource(): Plugin {
  return {
    name: 'rote:page-source',
    enforce: 'pre',
    async load(id) {
      if (!id.endsWith(SUFFIX)) return;
      const [bundle] = (await build({
        configFile: false,
        publicDir: false,
        logLevel: 'warn',
        build: {
          write: false,
          target: `chrome${MIN_CHROME_VERSION}`,
          lib: { entry: id.slice(0, -SUFFIX.length), formats: ['iife'], name: 'roteEntry' },
        },
      })) as Rolldown.RolldownOutput[];
      return `export default ${JSON.stringify(deferUnicodePatterns(bundle?.output[0].code ?? ''))};`;
    },
  };
}
