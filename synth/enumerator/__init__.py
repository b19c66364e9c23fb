"""Bottom-up enumeration of well-typed terms, cheapest first, up to observational equivalence.

A term's *behaviour* is its values on some test inputs. Terms with the same behaviour are
*observationally equivalent*, and only the first of them is kept, as a *row*. A *candidate* is a
*head* (a component or a variable) applied to rows; it becomes a row if its *fingerprint*, a hash of
its behaviour, is new. Rows are stored by what a larger term needs to know of them:

    Bank           one search: its library, arguments and test inputs
     ContextBank   the rows with the same free variables, besides the arguments
      TypeBank     those of one type
       Level       those of one cost

Each part is filled when it is first asked for. `stream` reads a bank as `synth.enumerate`.
"""
