# frozen_string_literal: true

module Cupel
  # The calls of the CUDA runtime that the gem makes. The library is loaded by the first.
  module Runtime
    class Dim3 < FFI::Struct
      layout :x, :uint, :y, :uint, :z, :uint
    end

    COPY_BY_ADDRESS = 4 # cudaMemcpyDefault

    SIGNATURES = {
      cudaDeviceSynchronize: [:int, []],
      cudaFree: [:int, %i[pointer]],
      cudaFuncGetParamInfo: [:int, %i[pointer size_t pointer pointer]],
      cudaGetErrorName: [:string, %i[int]],
      cudaGetErrorString: [:string, %i[int]],
      cudaGetLastError: [:int, []],
      cudaLaunchKernel: [:int, [:pointer, Dim3.val, Dim3.val, :pointer, :size_t, :pointer]],
      cudaMalloc: [:int, %i[pointer size_t]],
      cudaMemcpy: [:int, %i[pointer pointer size_t int]],
      cudaMemset: [:int, %i[pointer int size_t]]
    }.freeze

    class << self
      def call(name, *arguments)
        status = status_of(name, *arguments)
        return if status.zero?

        raise CudaError.new(name, functions[:cudaGetErrorName].call(status),
                            functions[:cudaGetErrorString].call(status))
      end

      def succeeds?(name, *arguments)
        status_of(name, *arguments).zero?
      end

      def open_library(path)
        flags = FFI::DynamicLibrary::RTLD_NOW | FFI::DynamicLibrary::RTLD_LOCAL
        FFI::DynamicLibrary.open(path, flags)
      end

      private

      # Clears a failure, so that the user's host code does not take it for its own.
      def status_of(name, *arguments)
        status = functions.fetch(name).call(*arguments)
        functions[:cudaGetLastError].call unless status.zero?
        status
      end

      def functions
        @functions ||= begin
          @library = open_library(Toolkit.runtime)
          SIGNATURES.to_h do |name, (result, parameters)|
            address = @library.find_function(name.to_s)
            [name, FFI::Function.new(result, parameters, address, blocking: true)]
          end
        end
      end
    end
  end
  private_constant :Runtime
end
