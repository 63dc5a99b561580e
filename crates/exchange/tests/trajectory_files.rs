use worldline_exchange as _;
