; The grammar knows only tokens. `src/words.rs` keeps the lists of words current.
(comment) @comment
[(block_text) (text)] @string
(character) @constant.character
(number) @constant.numeric
((word) @keyword.storage.type (#match? @keyword.storage.type "^(scenario|input|const|param|rule|simulate|search|sample|look|colour|color|glyph|subtask|worth|generator|var|tally|agents|tick|cells|fn|memo|use|edges|wall|agent|game|side|average|total|modulo|estimate|maximise|maximize|minimise|minimize|distinct)$"))
((word) @keyword.control (#match? @keyword.control "^(print|rewrite|move|forward|follow|wait|turn|require|remove|choose|either|repeat|if|then|else|match|for|stop|while|break|continue|return|debug|spawn|score|chance)$"))
((word) @keyword.operator (#match? @keyword.operator "^(cases|counted|until|line|lines|int|real|word|char|text|raw|skip|compressed|sized|spaced|padded|with|one|rest|assume|within|stable|stuck|exhausted|any|as|in|and|or|not|meets|open|wrap|endless|unless|facing|by|of|default|when|at|on|won)$"))
((word) @variable.builtin (#match? @variable.builtin "^(true|false|never|north|northeast|east|southeast|south|southwest|west|northwest|above|below|orthogonal|diagonal|compass|knight|hexagonal|straight|right|around|left|clockwise|counterclockwise|grid|time|cost|pos|cell|heading|outside|was|self|mover|opponent|case|cycle|best)$"))
