// The two halves of __dpc_create, between which a spread domain finds its share. Each gives 0, or
// -1 with errno set and the domain destroyed.
#ifndef PAGELANE_RUNTIME_DPC_DOMAIN_H
#define PAGELANE_RUNTIME_DPC_DOMAIN_H

#include "pagelane/dpc_runtime.h"

int pagelane_shape_domain(__dpc_domain *domain, __dpc_member *members, long member_count,
                          long extent0, long extent1, long extent2);
int pagelane_allocate_members(__dpc_domain *domain, const long *bytes);

#endif
