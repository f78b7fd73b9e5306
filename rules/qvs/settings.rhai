// The settings that qvs.json may change. A mission of your own declares its own, in the same way.

fn amount(initial) {
    #{ default: initial, min: 0, max: 10000 }
}

const SETTINGS = #{
    // Space folds
    XMfoldHULL: #{ default: 105, min: 1, max: 105 },
    XMfoldFUEL: amount(50),
    XMfoldDAMAGE: #{ default: 0, min: 0, max: 100 },
    XMfoldENGINELEV: #{ default: 10, min: 0, max: 10 },
    XMholdFUEL: amount(10),
    XMtriggerFUEL: amount(25),
    XMtriggerDAMAGE: #{ default: 50, min: 0, max: 100 },
    XMxsyncFUEL: amount(5),

    // Educating natives
    XMeduMINCLANS: amount(10),
    XMeduCREWPERCLAN: #{ default: 5, min: 1, max: 10000 },
    XMeduHAPPYCHG: #{ default: 2, min: -400, max: 400 },
    XMeduMINHAPPY: #{ default: 70, min: -300, max: 100 },
    XMeduCOSTMC: amount(5),

    // Social workers
    XMswWORKERS: amount(10),
    XMswHAPPYINC: #{ default: 1, min: 0, max: 400 },
    XMswCOSTMC: amount(20),
    XMswCOSTSUP: amount(5),
    XMswPAYRANGE: #{ default: 100, min: 0, max: 20000 },
    XMswWINOVERMC: amount(200),

    // Making fighters and torpedoes
    XMmkfCOST: #{ default: "T3 M2 S5", kind: "cost" },
    XMmkfALLOWED: #{ default: [9, 10, 11], kind: "numbers" },
    XMmkfFCODE: #{ default: "qmf", kind: "friendlyCode" },
    XMmktpCOST: #{ default: "T1 D1 M1", kind: "cost" },
    XMmktpALLOWED: #{ default: "all", kind: "numbers" },
    XMmktpFCODE: #{ default: "qmt", kind: "friendlyCode" },

    // Q values
    raceFactors: #{ default: 1.0, kind: "each", min: 0.001, max: 1000 },
    averageHullMass: #{ default: "shipList", options: ["shipList", "fleet"] },

    recyclePercent: #{ default: 100, min: 0, max: 100 },
    pullDownAnywhere: false,
    language: #{ default: "en", kind: "each", options: ["en", "de"] },
    appendPlyinfo: true,
};
