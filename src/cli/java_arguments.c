// Follows java's command line, and the @files on it, up to the word that names the program.
#include "cli/java_arguments.h"

#include "base/os_file.h"

#include <ctype.h>
#include <string.h>

// -jar and -m are not here: the word after them names the program, like any other bare word.
static bool takes_separate_value(const char *option) {
    static const char *const options[] = {"-cp",
                                          "-classpath",
                                          "--class-path",
                                          "-p",
                                          "--module-path",
                                          "--upgrade-module-path",
                                          "--add-modules",
                                          "--limit-modules",
                                          "--add-exports",
                                          "--add-opens",
                                          "--add-reads",
                                          "--patch-module",
                                          "--enable-native-access",
                                          "-d",
                                          "--describe-module",
                                          "--source"};
    for (size_t i = 0; i < COUNT_OF(options); i++)
        if (strcmp(option, options[i]) == 0) return true;
    return false;
}

static bool take_word(JavaArguments *seen, const char *word) {
    static const char module[] = "--module=";
    if (seen->program_named) return false;
    if (seen->expects_value) {
        seen->expects_value = false;
        return false;
    }
    seen->program_named = word[0] != '-' || strncmp(word, module, strlen(module)) == 0;
    seen->expects_value = takes_separate_value(word);
    return !seen->program_named;
}

// Only a word's extent matters here, so escapes inside quotes are skipped and not decoded.
static const char *read_word(const char *text, Buffer *word) {
    for (char quote = 0; *text && (quote || !isspace((unsigned char)*text)); text++) {
        if (quote && text[0] == '\\' && text[1])
            text++;
        else if (quote && *text == '\n')
            break;
        else if (*text == quote)
            quote = 0;
        else if (!quote && (*text == '"' || *text == '\''))
            quote = *text;
        else
            buffer_append(word, text, 1);
    }
    return text;
}

static void take_file(JavaArguments *seen, const char *path) {
    Buffer contents = {0};
    Error left_to_java;
    os_read_file(path, &contents, &left_to_java);
    for (const char *text = buffer_text(&contents); *text;) {
        if (isspace((unsigned char)*text)) {
            text++;
        } else if (*text == '#') {
            text += strcspn(text, "\n");
        } else {
            Buffer word = {0};
            text = read_word(text, &word);
            take_word(seen, buffer_text(&word));
            buffer_free(&word);
        }
    }
    buffer_free(&contents);
}

bool java_arguments_next_is_option(JavaArguments *seen, const char *argument) {
    bool names_file = !seen->program_named && argument[0] == '@' && argument[1] != '@';
    if (!names_file) return take_word(seen, argument);
    take_file(seen, argument + 1);
    return false;
}
