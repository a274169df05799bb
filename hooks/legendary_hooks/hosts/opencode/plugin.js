// Written by `legendary init`, which replaces any edits. `legendary uninstall` removes it.
// It passes opencode's events to legendary-hook, and does nothing where that is not installed.
import { execFile } from "node:child_process";

const TOOLS = new Set(["bash", "read", "edit", "write", "apply_patch"]);
const LIMITS = { timeout: 10_000, killSignal: "SIGKILL", windowsHide: true };
const subagents = new Set(); // whose prompts no user typed

// Resolves to the text for the model, or to nothing. It never rejects: that would fail the tool.
function ask(event, payload) {
  return new Promise((resolve) => {
    const hook = execFile("legendary-hook", ["opencode", event], LIMITS, (_, reply) => resolve(reply));
    hook.stdin.on("error", () => {});
    hook.stdin.end(JSON.stringify(payload));
  })
    .then((reply) => JSON.parse(reply).additionalContext)
    .catch(() => undefined);
}

export const Legendary = async ({ directory: cwd }) => ({
  "chat.message": async (input, output) => {
    const prompt = output.parts.findLast((part) => part.type === "text");
    const parts = subagents.has(input.sessionID) ? [] : output.parts.filter((part) => part.type === "text");
    const text = prompt && (await ask("chat.message", { cwd, input, output: { parts } }));
    if (!text) return;
    // The model reads a synthetic part, but it is not shown as something the user typed.
    const { id, sessionID, messageID } = prompt;
    output.parts.push({ id: `${id}L`, sessionID, messageID, type: "text", text, synthetic: true });
  },
  "tool.execute.after": async (input, output) => {
    if (!TOOLS.has(input.tool) || typeof output?.output !== "string") return;
    const text = await ask("tool.execute.after", { cwd, input, output });
    if (text) output.output += `\n\n${text}`;
  },
  event: async ({ event }) => {
    if (event.properties?.info?.parentID && event.type === "session.created") subagents.add(event.properties.info.id);
    if (event.type === "session.compacted") await ask(event.type, { cwd, ...event });
  },
});
