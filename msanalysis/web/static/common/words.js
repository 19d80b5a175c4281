// Figures and notes in words.

export const percent = (share) => `${(100 * share).toFixed(1)}%`;
export const plusMinus = (error) => (error ? ` ± ${(100 * error).toFixed(1)}` : "");
export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const sentences = (notes) => notes.map((note) => `${capital(note.replace(/\.$/, ""))}.`).join(" ");
