#!/bin/sh
# Prints page.html as C, with the styles and scripts that are named put into it.
set -eu
folder=$(dirname "$0")

# Without indentation and the comments that have lines to themselves, a page is a fifth smaller.
compact() {
    sed -e 's/^ *//' -e '/^\/\//d' -e '/^\/\*[^/]*\*\/$/d' -e '/^$/d' "$1"
}

page() {
    sed '/^<style>/q' "$folder/page.html"
    for file; do
        case $file in *.css) cat "$file" ;; esac
    done
    sed -e '1,/^<style>/d' -e '/^<script type="module">/q' "$folder/page.html"
    cat "$folder/loader.js"
    for file; do
        case $file in *.js)
            echo "define(\"${file#"$folder"}\", (module, exports, require) => {"
            compact "$file"
            echo "});"
            ;;
        esac
    done
    echo 'run("/main.js");'
    sed '1,/^<script type="module">/d' "$folder/page.html"
}

echo '#include "output/html/html.h"'
echo 'const unsigned char jfrf_page[] = {'
page "$@" | od -An -v -tu1 | sed 's/[0-9][0-9]*/&,/g'
echo '0};'
