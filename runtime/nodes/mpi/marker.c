#include "runtime/nodes/marker.h"

// Hidden and alone, so that a program gets its own even if a shared library has the wire.
__attribute__((retain, used, visibility("hidden"))) const char pagelane_mpi_marker[] = MPI_MARKER;
