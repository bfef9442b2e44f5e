// Exits if Node.js is older than `engines.node` in package.json. Older versions must be able to parse this file.
const MIN_NODE_VERSION = 26;

if (Number.parseInt(process.versions.node, 10) < MIN_NODE_VERSION) {
  console.error(
    `Rote needs Node.js ${MIN_NODE_VERSION} or later, and this is ${process.version}. See https://nodejs.org.`,
  );
  process.exit(2);
}
