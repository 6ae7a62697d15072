# frozen_string_literal: true

module Cupel
  # Finds the toolkit: CUPEL_ROOT, or else the one whose `cupel` is on PATH.
  module Toolkit
    RUNTIME = "lib/libcupel.#{FFI::Platform::LIBSUFFIX}"

    class << self
      def nvcc
        File.join(root, "bin/nvcc")
      end

      def runtime
        File.join(root, RUNTIME)
      end

      def root
        @root ||= chosen_root || root_on_path ||
                  raise(Error, "cannot find cupel; put its bin folder on PATH, or set CUPEL_ROOT")
      end

      private

      def chosen_root
        root = ENV.fetch("CUPEL_ROOT", "")
        return if root.empty?
        raise Error, "CUPEL_ROOT is #{root}, which has no #{RUNTIME}" unless toolkit?(root)

        File.expand_path(root)
      end

      def root_on_path
        ENV.fetch("PATH", "").split(File::PATH_SEPARATOR)
           .map { |folder| File.join(folder, "cupel") }
           .select { |program| File.file?(program) }
           .map { |program| File.expand_path("../..", File.realpath(program)) }
           .find { |root| toolkit?(root) }
      end

      def toolkit?(root)
        File.exist?(File.join(root, RUNTIME))
      end
    end
  end
end
