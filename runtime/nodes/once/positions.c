// The position in a shared stream. Node 0 may have written alone, so only its buffer can tell.
#include "runtime/nodes/once/once.h"
#include "runtime/nodes/once/streams.h"

WRAP(ftello, off_t, (FILE * file)) {
  if (!stream_begin_alone(file, "ftell"))
    return __real_ftello(file);
  off_t position = once_begin("ftell", 0) ? __real_ftello(file) : 0;
  stream_end_alone(file);
  return once_end(position, NULL, 0);
}
ALIAS(ftello64, ftello);
ALIAS(ftell, ftello);

WRAP(fseeko, int, (FILE * file, off_t offset, int whence)) {
  if (!stream_begin_alone(file, "fseek"))
    return __real_fseeko(file, offset, whence);
  long failed = once_end(once_begin("fseek", 0) ? __real_fseeko(file, offset, whence) : 0, NULL, 0);
  if (!failed)
    __real_fseeko(file, 0, SEEK_CUR); // empties the buffer, so that all nodes' are alike again
  stream_end_alone(file);
  return (int)failed;
}
ALIAS(fseeko64, fseeko);
ALIAS(fseek, fseeko);

// A shared stream is never wide, so its fpos_t holds no state of conversion.
WRAP(fgetpos, int, (FILE * file, fpos_t *position)) {
  if (!stream_is_shared(file))
    return __real_fgetpos(file, position);
  *position = (fpos_t){.__pos = __wrap_ftello(file)};
  return position->__pos < 0 ? -1 : 0;
}
ALIAS(fgetpos64, fgetpos);

WRAP(fsetpos, int, (FILE * file, const fpos_t *position)) {
  return stream_is_shared(file) ? __wrap_fseeko(file, position->__pos, SEEK_SET)
                                : __real_fsetpos(file, position);
}
ALIAS(fsetpos64, fsetpos);

WRAP(rewind, void, (FILE * file)) {
  __wrap_fseeko(file, 0, SEEK_SET);
  clearerr(file);
}
