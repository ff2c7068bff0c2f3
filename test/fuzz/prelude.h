// Stands for the C library's headers, which would take most of each run. Its functions need no
// declarations.
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

typedef struct FILE FILE;
extern FILE *stdin, *stdout, *stderr;
