# Builds llm in OUT, with cupel's nvcc or NVIDIA's.
NVCC ?= nvcc
OUT ?= ../../build/examples/llm
NVCCFLAGS ?= -O3 -arch=sm_80

sources := $(wildcard *.cpp */*.cpp kernels/*.cu)
objects := $(sources:%=$(OUT)/objects/%.o)

$(OUT)/llm: $(objects)
	$(NVCC) $(NVCCFLAGS) $^ -o $@

$(OUT)/objects/%.o: %
	@mkdir -p $(@D)
	$(NVCC) -std=c++17 $(NVCCFLAGS) -MMD -MP -MF $@.d -c $< -o $@

-include $(objects:=.d)
