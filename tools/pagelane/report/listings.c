// A file counts as the source only if its fingerprint is that in the report, wherever it is found.
#include "tools/pagelane/report/listings.h"

#include "support/map.h"
#include "support/source.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

typedef struct File {
  SourceText text;
  int cause; // of its not being read
} File;

typedef struct Finder {
  Arena *arena;
  const char *folder;
  Map files;    // by real path, so that each is read once
  Map listings; // by fingerprint
} Finder;

static File read_file(Finder *finder, const char *path) {
  char real[PATH_MAX];
  if (!realpath(path, real))
    return (File){{.fingerprint = ""}, errno};
  File *file = map_get_text(&finder->files, real);
  if (!file) {
    file = ARENA_NEW(finder->arena, File);
    file->text = source_read(finder->arena, real);
    file->cause = errno;
    map_put_text(finder->arena, &finder->files, arena_format(finder->arena, "%s", real), file);
  }
  return *file;
}

static bool is_source(File file, const Source *source) {
  return file.text.text && !strcmp(file.text.fingerprint, source->fingerprint);
}

// Under the folder, the file may have kept any ending of its path.
static File find_file(Finder *finder, const Source *source) {
  File own = read_file(finder, source->path);
  if (is_source(own, source) || !finder->folder || strlen(source->path) >= PATH_MAX)
    return own;
  for (const char *rest = source->path; rest; rest = strchr(rest + 1, '/')) {
    File moved = read_file(finder, arena_format(finder->arena, "%s/%s", finder->folder, rest));
    if (is_source(moved, source))
      return moved;
  }
  return own;
}

static void fill(Finder *finder, Listing *listing, const Source *source) {
  static const char cure[] = "; --sources=FOLDER says where to find it as it was";
  Arena *arena = finder->arena;
  if (!*source->fingerprint) {
    listing->note =
        arena_format(arena, "'%s' was no readable file when it was compiled", source->file);
    return;
  }
  File file = find_file(finder, source);
  listing->note = NULL;
  if (is_source(file, source))
    listing->lines = source_lines(arena, file.text);
  else if (file.text.text)
    listing->note =
        arena_format(arena, "'%s' has changed since it was compiled%s", source->path, cure);
  else
    listing->note =
        arena_format(arena, "'%s' cannot be read (%s)%s", source->path, strerror(file.cause), cure);
}

Listings listings_find(Comparison *all, const char *folder) {
  Finder finder = {all->arena, .folder = folder};
  Listings listings = {0};
  for (int i = 0; i < all->count; i++)
    VEC_EACH (source, &all->reports[i].sources) {
      const char *key = *source->fingerprint ? source->fingerprint : source->path;
      Listing *listing = map_get_text(&finder.listings, key);
      if (!listing) {
        listing = ARENA_NEW(all->arena, Listing);
        *listing = (Listing){.number = listings.count + 1, .file = source->file, .note = ""};
        map_put_text(all->arena, &finder.listings, key, listing);
        VEC_PUSH(all->arena, &listings, listing);
      }
      if (listing->note)
        fill(&finder, listing, source);
      source->listing = listing;
    }
  return listings;
}
