"""The protocols of MORE, OmniDocBench v1.5 and MPDocBench-Parse, oddities included, since their numbers hold them."""
