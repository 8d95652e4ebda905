# shellcheck shell=bash disable=SC2034
# What each job of ./dev needs, by group.

declare -A debian_packages=(
    [build]="autoconf automake libtool pkg-config make gcc libc6-dev
             libzstd-dev zlib1g-dev liblz4-dev libcjson-dev libxxhash-dev"
    [test]="libcriterion-dev locales"
    [consumers]="chromium firefox-esr python3 lz4 zip zstd python3-jsonschema
                 g++ git groff-base golang-go golang-github-google-pprof-dev protobuf-compiler
                 libdevel-nytprof-perl libasm-java jq cmark-gfm
                 gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user"
    [lint]="abigail-tools binutils clang-format clang-tidy git mypy shellcheck"
    [bench]="hyperfine python3 time zstd"
    [fuzz]="clang libclang-rt-dev"
)

declare -A conda_tools=(
    [consumers]="duckdb jdk11 jdk17 jdk21 jdk25 spark"
    [lint]="ruff zig"
    [bench]="jdk25"
)

# Each group's npm packages, which get a folder of their own.
declare -A npm_packages=(
    # The newest need a later Node.js than Debian 12 has. Only Puppeteer drives Debian's Firefox.
    [consumers]="playwright-core@1.56 puppeteer-core@24"
    [lint]="eslint@9 @eslint/js@9 globals typescript@5"
)

# The conda-forge packages of each tool, which gets a prefix of its own.
declare -A conda_packages=(
    [duckdb]="duckdb-cli"
    [jdk11]="openjdk=11"
    [jdk17]="openjdk=17"
    [jdk21]="openjdk=21"
    [jdk25]="openjdk=25"
    [ruff]="ruff"
    [spark]="pyspark openjdk=17"
    [zig]="zig=0.15"
)
