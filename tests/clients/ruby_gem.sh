# Builds the Ruby gem, installs it in a scratch folder, and runs test_gem.rb against that copy.
device=$CUPEL_DEVICE
# shellcheck source=tests/driver/common.sh
. "$(dirname "${BASH_SOURCE[0]}")/../driver/common.sh"
export CUPEL_DEVICE=$device

if [ "$(uname)" = Darwin ] && ! ruby -rffi -e '' 2>/dev/null; then
    skip "Ruby has no ffi gem; run gem install ffi"
fi

(cd "$repository/bindings/ruby" && gem build --quiet cupel.gemspec --output "$scratch/cupel.gem")
GEM_PATH=$(gem env path)
export GEM_PATH GEM_HOME=$scratch/gems
gem install --quiet --local --no-document cupel.gem

prints "$(cupel --version)" ruby -rcupel -e 'puts "cupel #{Cupel::VERSION}"'
refuses 1 'CUPEL_ROOT is .*, which has no lib/libcupel' \
    env CUPEL_ROOT="$scratch" ruby -rcupel -e Cupel.synchronize
refuses 1 'cannot find cupel; put its bin folder on PATH' \
    ruby -rcupel -e 'ENV["PATH"] = Dir.pwd; Cupel.synchronize'
# The stand-in for Metal lies outside the toolkit, and finds the compiler by this.
[ "$device" = cpu ] || export CUPEL_ROOT=$toolkit
ruby -w "$repository/tests/clients/test_gem.rb"
