# Writes the site's files and their sizes into listing.js, for the progress bar and the offline copy.
# A browser renews that copy when the listing changes.
file(GLOB names RELATIVE ${site} ${site}/*)
list(REMOVE_ITEM names listing.js)
foreach(name IN LISTS names)
  file(SIZE ${site}/${name} size)
  file(SHA256 ${site}/${name} hash)
  string(APPEND hashes ${hash})
  string(APPEND sizes "\"${name}\": ${size}, ")
endforeach()
string(SHA256 edition ${hashes})
file(WRITE ${site}/listing.js "self.listing = { edition: \"${edition}\", sizes: { ${sizes}} };\n")
