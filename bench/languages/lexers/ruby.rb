# Prints, for each file named, its tokens as Ruby's own lexer reads them: [kind, text].
require "json"
require "ripper"

KINDS = {
  comment: /comment|embdoc/, space: /^on_(ignored_)?(sp|nl)$/, name: /ident|const|ivar/,
  number: /int$|float/, keyword: /kw/, string: /string|heredoc|regexp|words|symbols|CHAR|__end__/
}.freeze

ARGV.each do |path|
  tokens = Ripper.lex(File.read(path, encoding: "utf-8")).map do |_, type, text|
    kind = KINDS.find { |_, pattern| pattern.match?(type) }&.first || :operator
    [type == :on_ignored_sp ? :string : kind, text.scrub]
  end
  puts JSON.generate({ tokens: tokens })
end
