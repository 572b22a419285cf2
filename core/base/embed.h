// Builds a text file into the program.
#pragma once

// Defines `const char name[]` as the file's contents and a NUL. The path is a literal, from the top
// of the tree; the Makefile reads it from a line that holds the whole call.
#define EMBED_TEXT(name, path)                                                                     \
    __asm__(".pushsection .rodata\n"                                                               \
            ".globl " #name "\n"                                                                   \
            ".hidden " #name "\n" #name ":\n"                                                      \
            ".incbin \"" path "\"\n"                                                               \
            ".byte 0\n"                                                                            \
            ".popsection");                                                                        \
    extern const char name[] /* NOLINT(bugprone-macro-parentheses) */
