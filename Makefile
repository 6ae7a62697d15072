# The everyday commands. CMake does the work; `make help` lists them.
PREFIX ?= $(HOME)/.local/cupel
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
VERSION := $(shell awk '/^project/ { print $$3 }' CMakeLists.txt)
PACKAGE := cupel-$(VERSION)-$(shell uname -sm | tr 'A-Z ' 'a-z-')

# Recipes read paths from the environment, so that any character in them is safe.
export PREFIX SHELL_FILE
WITH_TOOLS := PATH="$$PWD/build/tools/bin:$$PATH"
WITH_TOOLKIT := PATH="$$PWD/build/toolkit/bin:$$PWD/build/tools/bin:$$PATH"

.PHONY: all demo test bench lint reference macos install uninstall package clean help
.NOTPARALLEL:

all: ## Build the toolkit in build/toolkit
	@tools/install-dependencies build
	cmake -S . -B build $(if $(wildcard build/CMakeCache.txt),,-G Ninja) $(CMAKE_OPTIONS)
	cmake --build build --parallel $(JOBS)

demo: all ## Build and run the examples
	@$(WITH_TOOLKIT) examples/run build/examples

test: all ## Run every test, or those that match TESTS=regex
	@tools/install-dependencies test
	$(WITH_TOOLS) cmake -S . -B build
	cmake --build build --parallel $(JOBS) --target test_programs
	$(WITH_TOOLS) ctest --test-dir build --parallel $(JOBS) --output-on-failure --no-tests=error \
		$(if $(TESTS),--tests-regex '$(TESTS)')

bench: all ## Time the benchmarks against their peers
	@tools/install-dependencies bench
	$(WITH_TOOLKIT) bench/run

lint: all ## Check formatting, and run the linters
	@tools/install-dependencies lint
	$(WITH_TOOLS) tools/lint

reference: all ## Regenerate docs/reference from `cupel surface`
	$(WITH_TOOLKIT) tools/write-reference

macos: ## Cross-compile for arm64 macOS, into build/macos
	@tools/install-dependencies build macos
	$(WITH_TOOLS) cmake -S . -B build/macos -G Ninja --toolchain cmake/macos/toolchain.cmake \
		-DCUPEL_WERROR=ON
	$(WITH_TOOLS) cmake --build build/macos --parallel $(JOBS)
	ln -sfn toolkit/lib build/macos/lib

install: all ## Install into PREFIX; SHELL_FILE=~/.zshrc also puts it on PATH there
	build/toolkit/share/cupel/install $(if $(SHELL_FILE),--shell-file "$$SHELL_FILE") "$$PREFIX"

uninstall: ## Remove what was installed into PREFIX
	packaging/uninstall "$$PREFIX"

package: all ## Make a relocatable archive in build/
	rm -rf build/$(PACKAGE)
	cp -RP build/toolkit build/$(PACKAGE)
	tar -C build -czf build/$(PACKAGE).tar.gz $(PACKAGE)
	rm -rf build/$(PACKAGE)

clean: ## Remove build/
	rm -rf build

help: ## List these commands
	@awk -F ':.*## ' '/^[a-z]+:.*## / { printf "make %-10s %s\n", $$1, $$2 }' Makefile
