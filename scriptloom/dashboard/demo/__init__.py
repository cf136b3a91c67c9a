"""The example project. Its ESDs, gold events, document and stories are all model-written."""
