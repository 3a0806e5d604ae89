worker: python -m bot host
