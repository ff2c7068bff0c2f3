# Builds each fuzzer and its seeds in $(OUT)/NAME/. scripts/fuzz runs it from the repository's root.
CC := clang-22
LLVM := $(shell llvm-config-22 --prefix)
CFLAGS := $(OPTIMIZE) -gline-tables-only -MMD -MP -fsanitize=address,undefined,float-cast-overflow \
  -fsanitize=fuzzer-no-link -fno-sanitize-recover=all -D_GNU_SOURCE -DSOURCE_ROOT='"$(CURDIR)"' \
  -I. -Ibuild/config -isystem $(LLVM)/include
LIBRARIES := -fuse-ld=lld -L$(LLVM)/lib -Wl,--as-needed -lclang -linih -ljansson -lm
export PATH := $(CURDIR)/build/bin:$(LLVM)/bin:$(PATH)

objects = $(patsubst %.c,$(OUT)/objects/%.o,$(wildcard $(1)))
core := frontend/messages.c frontend/tokens.c frontend/scm/syntax.c test/fuzz/text.c

$(OUT)/machine/fuzzer: $(call objects,config/*.c)
$(OUT)/options/fuzzer: $(call objects,config/*.c tools/pagelane/range.c tools/pagelane/csv.c)
$(OUT)/fortran/fuzzer: $(call objects,$(core) frontend/scm/figures.c frontend/fortran/*.c)
$(OUT)/frontend/fuzzer: $(call objects,$(core) config/*.c frontend/*.c frontend/dpc/*.c \
  frontend/scm/*.c)
$(OUT)/tokens/fuzzer: $(call objects,$(core) frontend/edits.c frontend/openmp.c \
  frontend/translate.c frontend/dpc/rewrite*.c test/fuzz/frontend.c)
$(OUT)/report/fuzzer: $(filter-out %/command.o,$(call objects,tools/pagelane/report/*.c \
  $(addprefix tools/pagelane/,markup.c plot.c texts.c ticks.c)))

$(OUT)/%/fuzzer: $(OUT)/objects/test/fuzz/%.o $(call objects,support/*.c)
	mkdir -p $(@D) && $(CC) -fsanitize=address,undefined,fuzzer $^ $(LIBRARIES) -o $@

$(OUT)/objects/%.o: %.c
	mkdir -p $(@D) && $(CC) $(CFLAGS) -c $< -o $@

$(OUT)/%/seeds: test/fuzz/seed test/fuzz/prelude.h build/bin/pagelane-cc
	rm -rf $@ && mkdir -p $@ && cd $(@D) && '$(CURDIR)/test/fuzz/seed' $*

.SECONDARY:
-include $(shell find $(OUT)/objects -name '*.d' 2>/dev/null)
