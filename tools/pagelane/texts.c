// The source texts that are compiled into the command.
#define INCLUDE_TEXT(name, path)                                                                   \
  __asm__(".pushsection .rodata\n.globl " #name "\n" #name ":\n.incbin \"" SOURCE_ROOT "/" path    \
          "\"\n.byte 0\n"                                                                          \
          ".popsection")

INCLUDE_TEXT(hockney_timer_text, "tools/pagelane/hockney/program/timer.c");
INCLUDE_TEXT(hockney_caller_text, "tools/pagelane/hockney/program/caller.h");
INCLUDE_TEXT(hockney_kernels_text, "examples/hockney/kernels.c");
INCLUDE_TEXT(page_style, "tools/pagelane/report/style.css");
