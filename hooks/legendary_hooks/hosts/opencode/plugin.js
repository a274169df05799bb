// Written by `legendary init`, which replaces any edits. `legendary uninstall` removes it.
// It passes opencode's events to legendary-hook, and does nothing where that is not installed.
import { execFile } from "node:child_process";

const FLAGS = [];
const SHELLS = new Set(["bash", "shell"]);
const TOOLS = new Set([...SHELLS, "read", "edit", "write", "apply_patch", "patch"]);

// Other MCP servers' tools are named SERVER_TOOL, and may read or edit files too.
const matters = (tool) => TOOLS.has(tool) || (tool.includes("_") && !tool.startsWith("legendary_"));

// Resolves to the hook's reply, or to nothing. It never rejects: that would fail the tool.
function run(event, payload, timeout) {
  return new Promise((resolve) => {
    const words = ["opencode", event, ...FLAGS];
    const limits = { timeout, killSignal: "SIGKILL", windowsHide: true };
    const hook = execFile("legendary-hook", words, limits, (_, reply) => resolve(reply));
    hook.stdin.on("error", () => {});
    hook.stdin.end(JSON.stringify(payload));
  })
    .then(JSON.parse)
    .catch(() => undefined);
}

const ask = async (event, payload) => (await run(event, payload, 10_000))?.additionalContext;

// An error thrown before a tool keeps it from running, and the model reads the message.
async function mayRefuse(cwd, { tool, sessionID }, args) {
  if (!SHELLS.has(tool)) return;
  const payload = { cwd, input: { tool, sessionID }, output: { args } };
  const reason = (await run("tool.execute.before", payload, 5_000))?.permissionDecisionReason;
  if (reason) throw new Error(reason);
}

// opencode 1 calls this.
async function server({ directory: cwd }) {
  const subagents = new Set(); // no user typed their prompts
  return {
    "chat.message": async (input, output) => {
      const texts = output.parts.filter((part) => part.type === "text");
      const parts = subagents.has(input.sessionID) ? [] : texts;
      const text = texts.length && (await ask("chat.message", { cwd, input, output: { parts } }));
      if (!text) return;
      // The model reads a synthetic part, but it is not shown as something the user typed.
      const { id, sessionID, messageID } = texts.at(-1);
      output.parts.push({ id: `${id}L`, sessionID, messageID, type: "text", text, synthetic: true });
    },
    "tool.execute.before": (input, output) => mayRefuse(cwd, input, output?.args),
    "tool.execute.after": async (input, output) => {
      if (!matters(input.tool) || !output) return;
      const result = { output: output.output ?? "", metadata: output.metadata };
      const text = await ask("tool.execute.after", { cwd, input, output: result });
      if (text && typeof output.output === "string") output.output += `\n\n${text}`;
      else if (text) output.content?.push({ type: "text", text });
    },
    event: async ({ event }) => {
      const session = event.type === "session.created" && event.properties.info;
      if (session?.parentID) subagents.add(session.id);
      if (event.type === "session.compacted") await ask(event.type, { cwd, ...event });
    },
  };
}

// opencode 2 calls this. Its events are passed on in the shapes that opencode 1 gives them.
async function setup({ location, session, tool }) {
  if (!session?.hook || !tool?.hook) return;
  const cwd = location.directory;
  await session.hook("prompt", async ({ sessionID, prompt }) => {
    const isSubagent = (await session.get({ sessionID }).catch(() => undefined))?.parentID;
    const parts = isSubagent ? [] : [{ text: prompt.text }];
    const text = await ask("chat.message", { cwd, input: { sessionID }, output: { parts } });
    if (text) await session.synthetic({ sessionID, text, resume: false }).catch(() => {});
  });
  await session.hook("compaction", async ({ sessionID }) => {
    await ask("session.compacted", { cwd, input: { sessionID } });
  });
  // MCP tools are called from a script, under its id, and only the script's result is read.
  const scripts = new Map();
  await tool.hook("execute.before", (call) => {
    if (call.tool === "execute") scripts.set(call.id, []);
    return mayRefuse(cwd, call, call.input);
  });
  await tool.hook("execute.after", async (call) => {
    const texts = scripts.get(call.id) ?? [];
    if (call.tool === "execute") scripts.delete(call.id);
    if (call.status !== "completed") return;
    const { content = [], metadata } = call.result;
    const parts = typeof content === "string" ? [{ type: "text", text: content }] : content;
    if (matters(call.tool)) {
      const input = { tool: call.tool, sessionID: call.sessionID, args: call.input };
      const output = { output: parts[0]?.text ?? "", metadata };
      texts.push(await ask("tool.execute.after", { cwd, input, output }));
    }
    const text = scripts.has(call.id) ? "" : texts.filter(Boolean).join("\n");
    if (text) call.result = { ...call.result, content: [...parts, { type: "text", text }] };
  });
}

export default { id: ["legendary", ...FLAGS].join(""), server, setup };
