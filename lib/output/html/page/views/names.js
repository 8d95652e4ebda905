// Names in little room. The package gives way first, and then the class and the method together.
const { element } = require("./dom.js");

/** The package, the class and the method with its `.` or `::`. Any may be "".
 * @param {string} name */
function partsOf(name) {
  const prefix = /^(?:[a-z_][a-z\d_]*\.)+(?=[A-Z$])/.exec(name)?.[0] ?? "";
  const end = prefix.length + name.slice(prefix.length).search(/\.|::|$/);
  return [prefix, name.slice(prefix.length, end), name.slice(end)];
}

/** @param {string} name */
const shortName = (name) => name.slice(partsOf(name)[0].length);

/** A method or class, whose package CSS may hide. @param {string} name */
function codeName(name) {
  const [prefix, owner, member] = partsOf(name);
  const made =
    element("span", "name", element("span", "package", prefix), owner, element("wbr", ""), member);
  made.title = name;
  return made;
}

/** @param {string} name */
const plainName = (name) => element("span", "name", name);

/** A line under a name, which is cut if it is too long. @param {string} text */
function aside(text) {
  const made = element("span", "aside", text);
  made.title = text;
  return made;
}

/** @param {string} text @param {number} length */
const cut = (text, length) =>
  text.length <= length ? text : `${text.slice(0, Math.max(0, length - 1))}\u2026`;

/** The most of a name that `fits`. @param {string} name @param {(text: string) => boolean} fits */
function fittedName(name, fits) {
  if (fits(name)) return name;
  const [, owner, member] = partsOf(name);
  /** @param {number} length */
  const label = (length) => {
    if (length < 12) return cut(owner + member, length);
    const start = cut(owner, Math.max(length - member.length, Math.floor(length / 2)));
    const end = cut(member, length - start.length);
    return start + (start === owner ? end : end.replace(/^[.:]+/, ""));
  };
  let low = 2;
  for (let high = owner.length + member.length; low < high; ) {
    const middle = Math.ceil((low + high) / 2);
    if (fits(label(middle))) low = middle;
    else high = middle - 1;
  }
  return low > 2 ? label(low) : "";
}

/** An expression that matches the text as it is. @param {string} text */
const literal = (text) => text.replace(/[$()*+.?[\\^{|]/g, "\\$&");

/** @param {string} path */
const fileName = (path) => path.split("/").filter(Boolean).at(-1) ?? path;

module.exports = { aside, codeName, fileName, fittedName, literal, plainName, shortName };
