// What `pagelane run` and a program for several nodes know of each other.
#ifndef PAGELANE_RUNTIME_NODES_MARKER_H
#define PAGELANE_RUNTIME_NODES_MARKER_H

// The program's file holds this text.
#define MPI_MARKER "Pagelane: the nodes of this program are MPI ranks"

// That of a modelled program holds this one. It is the name of the variable that gives the number
// of nodes, and the other gives the path of their simulator.
#define MODEL_MARKER "PAGELANE_MODELLED_NODES"
#define SIMULATOR_VARIABLE "PAGELANE_SIMULATOR"

// Two inherited descriptors, as "3,4", which node 0 takes for its standard input and output.
#define STDIO_VARIABLE "PAGELANE_STDIO"

#endif
