"""The enumerator's inner loops and the primitives, as machine code. No address leaves this package.

The code is written in Python, on the words that `layout` describes.

    words, walks, runtime, methods   operations on values
    interpreter                      the evaluator of terms
    kernels, fingerprints            the loops over many terms and test inputs
    sources, lower, calls            a primitive's source, rewritten to work on words
    build, translate, llvm           from such Python to object code
    loader                           from a function to the address of its code
    machine                          running a kernel on threads, and answering its calls

The rest is what the enumerator sees: `inputs`, `operations`, `rows`, `candidates`, `hash_tables`.
"""
