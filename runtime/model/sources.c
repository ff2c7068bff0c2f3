// What the compiler said of the source, as JSON. Each object file has its own Source for a header,
// and the report makes one of them.
#include "runtime/model/details.h"

#include <inttypes.h>
#include <stdarg.h>
#include <string.h>

#define EACH_SPAN(span, record)                                                                    \
  for (const Span *const *span = (record)->spans; span < (record)->spans + (record)->span_count;   \
       span++)
#define EACH_REMARK_IN(remark, span)                                                               \
  for (const Remark *const *remark = (span)->source->remarks; *remark; remark++)                   \
    if ((span)->first <= (*remark)->line && (*remark)->line <= (span)->last)

// Adds a key to a set, and says whether it was missing.
__attribute__((format(printf, 2, 3))) static bool is_new(json_t *set, const char *format, ...) {
  char key[PATH_MAX];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(key, sizeof key, format, arguments);
  va_end(arguments);
  return !json_object_get(set, key) && !json_object_set_new_nocheck(set, key, json_true());
}

static void add_remark(json_t *list, json_t *seen, json_int_t source, const Remark *remark) {
  if (is_new(seen, "%lld %" PRId64 " %s", source, remark->line, remark->text))
    json_array_append_new(list, json_pack("{sI sI ss ss ss so}", "source", source, "line",
                                          (json_int_t)remark->line, "kind", remark->kind, "pass",
                                          remark->pass, "remark", remark->name, "text",
                                          pagelane_text_value(remark->text)));
}

// Its position in the list, which it joins if it must.
static json_int_t source_number(SourceList *sources, const Source *source) {
  char key[PATH_MAX + 32];
  snprintf(key, sizeof key, "file %s %s", source->fingerprint, source->path);
  if (!json_object_get(sources->seen, key)) {
    json_object_set_new_nocheck(sources->seen, key,
                                json_integer((json_int_t)json_array_size(sources->values)));
    json_array_append_new(sources->values,
                          json_pack("{so so ss s[]}", "file", pagelane_text_value(source->file),
                                    "path", pagelane_text_value(source->path), "fingerprint",
                                    source->fingerprint, "remarks"));
  }
  json_int_t number = json_integer_value(json_object_get(sources->seen, key));
  json_t *remarks = json_object_get(json_array_get(sources->values, number), "remarks");
  if (is_new(sources->seen, "object %p", (const void *)source))
    for (const Remark *const *remark = source->remarks; *remark; remark++)
      add_remark(remarks, sources->seen, number, *remark);
  return number;
}

// The remark "a: stream, reuse" gives `a` the class "stream, reuse".
static bool is_class(const Remark *remark) { return !strcmp(remark->name, "Array"); }

// The classes of the array `name`, which joins the list if it must.
static json_t *classes_of(json_t *arrays, json_t *by_name, const char *name) {
  if (!json_object_get(by_name, name)) {
    json_t *classes = json_array();
    json_object_set_nocheck(by_name, name, classes);
    json_array_append_new(
        arrays, json_pack("{so so}", "name", pagelane_text_value(name), "classes", classes));
  }
  return json_object_get(by_name, name);
}

static void add_class(json_t *arrays, json_t *by_name, const char *text) {
  const char *colon = strrchr(text, ':');
  char name[PATH_MAX];
  snprintf(name, sizeof name, "%.*s", (int)(colon - text), text);
  json_array_append_new(classes_of(arrays, by_name, name), json_string(colon + strlen(": ")));
}

json_t *pagelane_arrays_value(const NestRecord *record) {
  json_t *arrays = json_array(), *by_name = json_object(), *seen = json_object();
  for (int i = 0; i < record->array_count; i++)
    classes_of(arrays, by_name, record->arrays[i]);
  EACH_SPAN (span, record)
    EACH_REMARK_IN (remark, *span) {
      if (is_class(*remark) && is_new(seen, "%s", (*remark)->text))
        add_class(arrays, by_name, (*remark)->text);
    }
  json_decref(by_name);
  json_decref(seen);
  return arrays;
}

void pagelane_put_origin(json_t *object, const NestRecord *record, SourceList *sources) {
  json_t *spans = json_array(), *remarks = json_array(), *seen = json_object();
  json_object_set_new(object, "source",
                      json_integer(source_number(sources, record->nest->start->source)));
  EACH_SPAN (span, record) {
    json_int_t source = source_number(sources, (*span)->source);
    json_int_t first = (*span)->first, last = (*span)->last;
    if (is_new(seen, "span %lld %lld %lld", source, first, last))
      json_array_append_new(
          spans, json_pack("{sI sI sI}", "source", source, "first", first, "last", last));
    EACH_REMARK_IN (remark, *span) {
      if (!is_class(*remark))
        add_remark(remarks, seen, source, *remark);
    }
  }
  json_object_set_new(object, "spans", spans);
  json_object_set_new(object, "remarks", remarks);
  json_decref(seen);
}
