// What staged code calls to run a band.
#ifndef PAGELANE_RUNTIME_TILES_DRIVERS_H
#define PAGELANE_RUNTIME_TILES_DRIVERS_H

#include "config/figures.h"
#include "runtime/native/transfers.h"
#include "runtime/tiles/band.h"

#define BAND_BUFFERS "the buffers of a staged nest" // in messages

// For a machine without on-chip memory. If `cache_bytes` is 0, tiles suit this CPU's second level.
void __pagelane_band_run_in_cache(const BandCall *call, Word cache_bytes);
// The same on libomp's threads, if the band is large. It writes nothing outside its parts.
void __pagelane_band_run_on_threads(const BandCall *call, Word cache_bytes);

void __pagelane_band_run_on_chip(const BandCall *call, const Transfers *transfers,
                                 const Figures *figures);

// A port has no heap, and may have short words. So a nest first asks of each of its bands whether
// it can run, without kernels, and runs as written if one cannot.
Word __pagelane_band_suits_port(const BandCall *call, const Transfers *transfers,
                                const Figures *figures);
void __pagelane_band_run_on_port(const BandCall *call, const Transfers *transfers,
                                 const Figures *figures);

// Behind both. `spill` serves buffers in ordinary memory, and is NULL without a heap. Gives
// false, having done nothing, if there is no room for the buffers.
bool pagelane_band_run_on_chip(const BandCall *call, const Transfers *transfers,
                               const Transfers *spill, const Figures *figures);

#endif
