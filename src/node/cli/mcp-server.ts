import { mkdtemp, readdir, rmdir } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { type CallToolResult, McpServer } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import type { Page } from 'playwright-core';
import { z } from 'zod';
import { version } from '../../../package.json';
import { getSecretEnvName } from '../../capability/env-variables.ts';
import { getErrorMessage, UsageError } from '../../capability/errors.ts';
import { applyHeals } from '../../capability/heals.ts';
import { isSecret } from '../../capability/inputs.ts';
import type { Capability } from '../../capability/schema.ts';
import { serialize } from '../../capability/serialize.ts';
import { isHttpUrl } from '../../capability/validate.ts';
import { isSecretName } from '../../lexicon/secrets.ts';
import { isModelConfigured } from '../../model/client.ts';
import { hasConvertedFile, readCapabilityFile } from '../capability-file.ts';
import { discover } from '../discover.ts';
import { describeFileError } from '../file-errors.ts';
import { type LaunchedBrowser, type LaunchOptions, launchBrowser } from '../launch.ts';
import { resolveModelSettings } from '../model-settings.ts';
import { type ReplayOptions, replay } from '../replay.ts';
import { writeFileAtomic } from '../write-atomic.ts';
import { getFileStem } from './files.ts';
import { buildDownloadResources } from './mcp-downloads.ts';
import {
  buildToolInputSchema,
  buildToolResultSchema,
  createToolError,
  createToolResult,
  describeTool,
  generateToolName,
} from './mcp-tools.ts';
import { printWarning } from './terminal.ts';

type SharedOptionName =
  | 'model'
  | 'modelBaseUrl'
  | 'apiKey'
  | 'timeout'
  | 'approve'
  | 'allowOrigins'
  | 'strict'
  | 'fallbackToLLM'
  | 'downloadDirectory';

type McpOptions = LaunchOptions & Pick<ReplayOptions, SharedOptionName>;

const DISCOVER_TOOL_NAME = 'discover';
const discoverSchema = z.strictObject({
  url: z.string().refine(isHttpUrl, 'An http or https address').describe('The page to start on'),
  goal: z.string().min(1).max(4000).describe('The task, and what to read from the page'),
  inputs: z
    .record(z.string(), z.union([z.string(), z.number(), z.boolean()]))
    .optional()
    .describe("Values for this run. Their names become the new tool's arguments"),
  secrets: z.array(z.string()).optional().describe('Names of secrets that the server holds, such as "password"'),
});

async function loadCapabilities(directory: string): Promise<Map<string, Capability>> {
  const files = await readdir(directory).catch((error) => {
    throw new UsageError(`Cannot read the folder ${directory}. ${describeFileError(error)}`, 'FILE_ERROR');
  });
  const tools = new Map<string, Capability>();
  const paths = files.sort().map((name) => path.join(directory, name));
  for (const file of paths.filter((name) => name.endsWith('.json') && !hasConvertedFile(name))) {
    try {
      const { capabilities } = await readCapabilityFile(file);
      for (const capability of capabilities) {
        const title = capabilities.length > 1 ? capability.name : getFileStem(file);
        tools.set(
          generateToolName(title, { has: (name) => name === DISCOVER_TOOL_NAME || tools.has(name) }),
          capability,
        );
      }
    } catch (error) {
      printWarning(`Skipped ${getErrorMessage(error)}`);
    }
  }
  return tools;
}

function readSecretsFromEnv(secretInputs: { name: string; oneTime?: boolean }[]): Record<string, string> {
  const entries = secretInputs.flatMap(({ name, oneTime }) => {
    const value = process.env[getSecretEnvName(name)];
    if (!value && !oneTime)
      throw new UsageError(`Set ${getSecretEnvName(name)} in the server's environment.`, 'MISSING_SECRET');
    return value ? [[name, value]] : [];
  });
  return Object.fromEntries(entries);
}

/** Serves each capability in `directory` as an MCP tool over stdio. Resolves when the client disconnects. */
export async function serveMcp(directory: string, options: McpOptions = {}): Promise<void> {
  const tools = await loadCapabilities(directory);
  const canDiscover = isModelConfigured(resolveModelSettings(options));
  if (!tools.size && !canDiscover)
    throw new UsageError(
      `${directory} holds no capability, and no model is set up to discover one.`,
      'MODEL_NOT_CONFIGURED',
    );
  // A client starts the server in a directory of its own choice, which may be read-only.
  const downloadDirectory = path.resolve(
    options.downloadDirectory ?? (await mkdtemp(path.join(tmpdir(), 'rote-downloads-'))),
  );
  let launchPromise: Promise<LaunchedBrowser> | undefined;

  /** Each call has a browser context of its own. */
  async function withPage<Result>(callback: (page: Page) => Promise<Result>): Promise<Result> {
    launchPromise ??= launchBrowser(options).then(
      (launched) => {
        launched.browser.once('disconnected', () => {
          launchPromise = undefined;
        });
        return launched;
      },
      (error) => {
        launchPromise = undefined;
        throw error;
      },
    );
    const page = await (await launchPromise).newPage();
    return callback(page).finally(() =>
      page
        .context()
        .close()
        .catch(() => {}),
    );
  }

  async function runTool(name: string, args: object, signal: AbortSignal): Promise<CallToolResult> {
    const capability = tools.get(name) as Capability;
    const inputs = { ...args, ...readSecretsFromEnv(capability.inputs.filter(isSecret)) };
    const result = await withPage((page) =>
      replay(page, capability, { ...options, inputs, signal, downloadDirectory }),
    );
    tools.set(name, applyHeals(tools.get(name) as Capability, result.heals));
    const { status, code, commit, message, outcome, outputs, proven, downloads, modelCalls, checkpoint } = result;
    const fields = {
      status,
      code,
      commit,
      message,
      outcome,
      outputs,
      proven,
      submitted: checkpoint?.submitted,
      downloads,
      modelCalls,
    };
    return createToolResult(fields, await buildDownloadResources(downloads));
  }

  function registerCapabilityTool(server: McpServer, name: string, capability: Capability): void {
    const config = {
      title: capability.name,
      description: describeTool(capability),
      inputSchema: buildToolInputSchema(capability),
      outputSchema: buildToolResultSchema(capability),
    };
    server.registerTool(name, config, (args, { mcpReq }) => runTool(name, args, mcpReq.signal).catch(createToolError));
  }

  /** The client chooses the URL, so it must not be able to send a secret to an arbitrary origin. */
  function assertSecretOrigin(name: string, origin: string): void {
    const isBoundToOrigin = [...tools.values()].some(({ inputs }) =>
      inputs.some((input) => input.name === name && input.origin === origin),
    );
    if (isBoundToOrigin || options.allowOrigins?.includes(origin)) return;
    throw new UsageError(
      `The secret "${name}" is not meant for ${origin}. Start the server with --allow-origin ${origin}.`,
      'INVALID_ARGUMENT',
    );
  }

  async function runDiscoverTool(
    server: McpServer,
    request: z.infer<typeof discoverSchema>,
    signal: AbortSignal,
  ): Promise<CallToolResult> {
    const { url, goal, inputs = {}, secrets: secretNames = [] } = request;
    const plainSecretName = Object.keys(inputs).find(isSecretName);
    if (plainSecretName)
      throw new UsageError(
        `"${plainSecretName}" is a secret. Name it in secrets, and set ${getSecretEnvName(plainSecretName)} for the server.`,
        'INVALID_INPUT',
      );
    for (const name of secretNames) assertSecretOrigin(name, new URL(url).origin);
    const secrets = readSecretsFromEnv(secretNames.map((name) => ({ name })));
    const { status, message, outputs, submitted, usage, capability } = await withPage(async (page) => {
      await page.goto(url);
      return discover(page, goal, { ...options, inputs, secrets, signal });
    });
    if (!capability) return createToolResult({ status, message, submitted, usage });
    const files = new Set(await readdir(directory));
    const tool = generateToolName(capability.name, {
      has: (name) => name === DISCOVER_TOOL_NAME || tools.has(name) || files.has(`${name}.json`),
    });
    tools.set(tool, capability);
    registerCapabilityTool(server, tool, capability);
    // The task has already run, so a write error must not make the call fail.
    await writeFileAtomic(path.join(directory, `${tool}.json`), serialize(capability)).catch((error) =>
      printWarning(`Cannot save ${tool}: ${getErrorMessage(error)}`),
    );
    return createToolResult({ status, message, outputs, usage, tool, capability });
  }

  const handle = serveStdio(() => {
    const server = new McpServer({ name: 'rote', version }, { capabilities: { tools: { listChanged: true } } });
    for (const [name, capability] of tools) registerCapabilityTool(server, name, capability);
    const description =
      'Lets a model do a browser task once, for real. Returns it as a capability, and adds it as a tool that needs no model.';
    if (canDiscover)
      server.registerTool(DISCOVER_TOOL_NAME, { description, inputSchema: discoverSchema }, (request, { mcpReq }) =>
        runDiscoverTool(server, request, mcpReq.signal).catch(createToolError),
      );
    return server;
  });
  await new Promise((resolve) => process.stdin.once('end', resolve).once('close', resolve));
  await handle.close();
  // This fails if the directory holds a download, whose path the client may still use.
  if (!options.downloadDirectory) await rmdir(downloadDirectory).catch(() => {});
  await launchPromise?.then((launched) => launched[Symbol.asyncDispose]()).catch(() => {});
}
