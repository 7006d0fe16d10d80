// Finds students by what a person would type.

/** The letters that Unicode does not split into a plain letter and an accent. */
const plainLetters = new Map(
  Object.entries({ ø: "o", ł: "l", đ: "d", ð: "d", ħ: "h", ı: "i", ŧ: "t", ß: "ss", æ: "ae", œ: "oe", þ: "th" }),
);

/** So that "nunez" finds "Núñez", and "obrien" finds "O’Brien". @param {string} text */
function folded(text) {
  const bare = text.toLowerCase().normalize("NFKD").replace(/[\p{M}'’‘ʼʻ`´]/gu, "");
  return bare.replace(/[^ -~]/g, (letter) => plainLetters.get(letter) ?? letter);
}

/** Whether some names hold every word of a query. @param {string} query */
function matcher(query) {
  const words = folded(query).split(/[\s,]+/);
  return (/** @type {string} */ names) => {
    const text = folded(names);
    return words.every((word) => text.includes(word));
  };
}
