# frozen_string_literal: true

module Cupel
  class Error < StandardError; end

  # nvcc refused a source. `log` is all that it printed.
  class CompileError < Error
    attr_reader :log

    def initialize(log)
      @log = log
      super("nvcc failed:\n#{log}")
    end
  end

  # A call of the CUDA runtime failed. `name` is the status, such as :cudaErrorIllegalAddress.
  class CudaError < Error
    attr_reader :name

    def initialize(function, name, description)
      @name = name.to_sym
      super("#{function}: #{description} (#{name})")
    end
  end
end
