// What `pagelane run` and a program for MPI know of each other.
#ifndef PAGELANE_RUNTIME_NODES_MARKER_H
#define PAGELANE_RUNTIME_NODES_MARKER_H

// The program's file holds this text.
#define MPI_MARKER "Pagelane: the nodes of this program are MPI ranks"

// Two inherited descriptors, as "3,4", which node 0 takes for its standard input and output.
#define STDIO_VARIABLE "PAGELANE_STDIO"

#endif
