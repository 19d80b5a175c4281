"""The scale of difficulty: what the hardest step of a solution needs."""

ONE_CLUE, TWO_CLUES, MANY_CLUES, WITH_TOTAL = 1, 2, 3, 4

GRADES = {
    ONE_CLUE: "one clue",
    TWO_CLUES: "two clues",
    MANY_CLUES: "three or more clues",
    WITH_TOTAL: "clues and the mine total",
}
