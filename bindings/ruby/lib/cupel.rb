# frozen_string_literal: true

require "ffi"
require "tmpdir"

require_relative "cupel/version"
require_relative "cupel/errors"
require_relative "cupel/toolkit"
require_relative "cupel/runtime"
require_relative "cupel/buffer"
require_relative "cupel/kernel"
require_relative "cupel/program"

# Compiles CUDA at run time, and calls its kernels and host functions.
module Cupel
  # Compiles source text into a Program. The options are nvcc's.
  def self.compile(source, options: [])
    Dir.mktmpdir("cupel") do |folder|
      path = File.join(folder, "source.cu")
      File.write(path, source)
      compile_file(path, options: options)
    end
  end

  def self.compile_file(path, options: [])
    Program.new(path, options)
  end

  # Waits for every launch so far, and raises CudaError if one has failed.
  def self.synchronize
    Runtime.call(:cudaDeviceSynchronize)
  end
end
