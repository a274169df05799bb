// Prints, for each file named, its tokens and definitions as the TypeScript compiler reads them.
const fs = require("fs");
const ts = require("typescript");

const NAMED = /^(Function|Class|Interface|Enum|TypeAlias|Method|Property)Declaration$|[GS]etAccessor/;

function kindOf(node) {
  if (ts.isIdentifier(node) || ts.isPrivateIdentifier(node)) return "name";
  if (ts.isNumericLiteral(node)) return "number";
  if (ts.isLiteralKind(node.kind) || ts.isTemplateLiteralKind(node.kind)) return "string";
  return ts.isKeyword(node.kind) ? "keyword" : "operator";
}

function isDefinition(node) {
  if (!node.name || !ts.isIdentifier(node.name)) return false;
  if (!ts.isVariableDeclaration(node)) return NAMED.test(ts.SyntaxKind[node.kind]);
  return ts.isSourceFile(node.parent.parent.parent) || isFunction(node.initializer);
}

const isFunction = (node) => Boolean(node) && ts.isFunctionLike(node);

for (const path of process.argv.slice(2)) {
  const text = fs.readFileSync(path, "utf8");
  const file = ts.createSourceFile(path, text, ts.ScriptTarget.Latest, true);
  const line = (offset) => file.getLineAndCharacterOfPosition(offset).line + 1;
  const tokens = [];
  const definitions = [];
  (function visit(node) {
    if (ts.isJSDoc(node)) return;
    if (isDefinition(node)) {
      const kind = isFunction(node) || isFunction(node.initializer) ? "function" : "other";
      definitions.push([node.name.text, kind, line(node.name.getStart()), line(node.end)]);
    }
    if (!ts.isToken(node)) return node.getChildren().forEach(visit);
    if (ts.isJsxText(node)) return tokens.push(["markup", text.slice(node.pos, node.end)]);
    for (const piece of text.slice(node.pos, node.getStart()).match(/\s+|\/\*[^]*?\*\/|.+/g) ?? [])
      tokens.push([piece.trim() ? "comment" : "space", piece]);
    tokens.push([kindOf(node), node.getText()]);
  })(file);
  console.log(JSON.stringify({ tokens, definitions }));
}
