// What staged code calls to run a band.
#ifndef PAGELANE_RUNTIME_TILES_DRIVERS_H
#define PAGELANE_RUNTIME_TILES_DRIVERS_H

#include "config/figures.h"
#include "runtime/native/transfers.h"
#include "runtime/tiles/band.h"

// For a machine without on-chip memory. If `cache_bytes` is 0, tiles suit this CPU's second level.
void __pagelane_band_run_in_cache(const BandCall *call, Word cache_bytes);
// The same on libomp's threads, if the band is large. It writes nothing outside its parts.
void __pagelane_band_run_on_threads(const BandCall *call, Word cache_bytes);

void __pagelane_band_run_on_chip(const BandCall *call, const Transfers *transfers,
                                 const Figures *figures);

#endif
