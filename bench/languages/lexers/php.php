<?php
// Prints, for each file named, its tokens as PHP's own lexer reads them: [kind, text].
foreach (array_slice($argv, 1) as $path) {
    $tokens = array_map(fn ($token) => [match ($token->id) {
        T_COMMENT, T_DOC_COMMENT => 'comment',
        T_WHITESPACE => 'space',
        T_STRING, T_VARIABLE => 'name',
        T_LNUMBER, T_DNUMBER => 'number',
        T_CONSTANT_ENCAPSED_STRING, T_ENCAPSED_AND_WHITESPACE, T_INLINE_HTML,
        T_START_HEREDOC, T_END_HEREDOC => 'string',
        default => ctype_alpha($token->text) ? 'keyword' : 'operator',
    }, $token->text], PhpToken::tokenize(file_get_contents($path)));
    echo json_encode(['tokens' => $tokens], JSON_INVALID_UTF8_SUBSTITUTE), "\n";
}
