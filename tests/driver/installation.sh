# From a clone to an installation and an archive, each of which works with the checkout gone.
# shellcheck source=tests/driver/common.sh
. "$(dirname "$0")/common.sh"
git -C "$repository" rev-parse HEAD >/dev/null 2>&1 || skip "the sources are no git checkout"
PATH=${PATH#"$toolkit/bin:"}
prefix="$PWD/my tools/cupel"
unpacked="$PWD/from the archive"

git clone --quiet "file://$repository" checkout
echo 'alias ll="ls -l"' >profile
cp profile profile.before
# Optimising the toolkit would only make this test slower.
make -C checkout install package PREFIX="$prefix" SHELL_FILE="$PWD/profile" CUPEL_NO_INSTALL=1 \
    CMAKE_OPTIONS=-DCMAKE_BUILD_TYPE=None MAKEFLAGS= >make.log 2>&1 || fail "$(tail -n 30 make.log)"
mkdir "$unpacked"
tar -xzf checkout/build/cupel-*.tar.gz -C "$unpacked" --strip-components 1
rm -rf checkout

bash -c '. ./profile && nvcc squares.cu main.cpp -o installed'
CUPEL_CACHE_DIR=$PWD/first works ./installed
"$unpacked/bin/nvcc" squares.cu main.cpp -o archived
CUPEL_CACHE_DIR=$PWD/second works ./archived

# A second installation replaces the first. Nothing else is overwritten or removed.
echo mine >"$prefix/bin/mine"
mentions Installed "$unpacked/share/cupel/install" "$prefix"
mkdir -p occupied/bin
echo theirs >occupied/bin/nvcc
refuses 1 "bin/nvcc exists and is not cupel's" "$unpacked/share/cupel/install" occupied
prints occupied/bin/nvcc find occupied -type f
mentions Removed "$prefix/share/cupel/uninstall"
prints "$prefix/bin/mine" find "$prefix" -mindepth 1 ! -name bin
cmp profile profile.before

# A program outlives the toolkit that built it, given another.
prints '0 1 4 9' env PATH="$unpacked/bin" ./installed
prints '0 1 4 9' env PATH=/usr/bin CUPEL_ROOT="$unpacked" ./installed
refuses 127 'set CUPEL_ROOT' env PATH=/usr/bin ./installed
