# frozen_string_literal: true

require "open3"

module Cupel
  # A CUDA source, built as a shared library and loaded. Types are named as FFI names them.
  class Program
    # nvcc's warnings.
    attr_reader :log

    def initialize(path, options)
      Dir.mktmpdir("cupel") do |folder|
        library = File.join(folder, "program.#{FFI::Platform::LIBSUFFIX}")
        @log, status = Open3.capture2e(Toolkit.nvcc, "-O2", "-shared", "-Xcompiler=-fPIC", *options,
                                       "-x", "cu", File.expand_path(path), "-o", library)
        raise CompileError, @log unless status.success?

        @library = load_library(library)
      end
    end

    # An `extern "C" __global__` function. An FFI::Struct class stands for a struct by value.
    def kernel(name, types)
      address = kernel_address(name) or raise Error, missing("__global__", name)
      Kernel.new(self, name, address, types)
    end

    # An `extern "C"` host function, as an object with `call`.
    def function(name, types, result = :void)
      raise Error, "#{name} is a kernel; use Program#kernel" if kernel_address(name)

      address = @library.find_function(name.to_s) or raise Error, missing("host", name)
      FFI::Function.new(result, types, address, blocking: true)
    end

    private

    def load_library(path)
      Runtime.open_library(path)
    rescue LoadError => e
      raise Error, "the program does not load: #{e.message}"
    end

    # The runtime knows a kernel by the address of its host stub, to which clang gives a prefix.
    def kernel_address(name)
      @library.find_function("__device_stub__#{name}")
    end

    def missing(kind, name)
      "the program has no #{kind} function #{name}; is it declared extern \"C\"?"
    end
  end
end
